/** What each name in a route's path stands for. */
export const PATH_PARAMETERS: Record<string, string> = {
  addition: "The id that adding the traces gave.",
  delivery: "The delivery's id.",
  endpoint: "The endpoint's id.",
  invite: "The invite's id.",
  job: "The id of the import or job.",
  memory: "The memory's number.",
  name: "The name that it was saved under.",
  project: "The project's slug.",
  queue: "The queue's id.",
  run: "The run's id.",
  token: "The API token's id, not its secret.",
  trace: "The trace's id in Tribunal, not its external id.",
  user: "The account's id.",
  version: "The version of the release or rubric.",
  view: "The saved view's id.",
  webhook: "The webhook's id.",
};
