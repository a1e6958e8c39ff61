import { defineRoute } from "@/lib/api/http/route";
import { judgeNameSchema, runSchema } from "@/lib/core/contracts/judges";
import {
  changePreviewSchema,
  judgeChangeSchema,
  judgeVersionSchema,
  promoteJudgeSchema,
} from "@/lib/core/contracts/promotion";
import {
  decideGuidelineSchema,
  goldSplitSchema,
  revealTestSchema,
  suggestionRoundSchema,
  suggestSchema,
  workbenchQuerySchema,
  workbenchSchema,
} from "@/lib/core/contracts/workbench";
import { judgeDetailSchema } from "@/lib/judges/contracts";
import { archiveJudge } from "@/lib/server/promotion/archive";
import { previewJudgeChange } from "@/lib/server/promotion/preview-change";
import { cancelPromotion, promoteJudge } from "@/lib/server/promotion/promote";
import { getWorkbench } from "@/lib/server/workbench/get-workbench";
import { splitGold } from "@/lib/server/workbench/split-gold";
import { decideGuideline, startSuggesting } from "@/lib/server/workbench/suggestions";
import { revealTestScore } from "@/lib/server/workbench/test-score";

export const workbenchRoutes = [
  defineRoute({
    id: "previewJudgeChange",
    method: "post",
    path: "/projects/{project}/judges/preview",
    summary: "Preview what promoting or archiving a judge, or moving its threshold, would do to the gate",
    needs: "judges:manage",
    body: judgeChangeSchema,
    response: changePreviewSchema,
    handle: ({ actor, params, body }) => previewJudgeChange(actor, params.project, body),
  }),
  defineRoute({
    id: "promoteJudge",
    method: "post",
    path: "/projects/{project}/judges/promotion",
    summary: "Make a draft or an archived version live",
    description: "The judge's other drafts are archived, and the runs of archived versions are cancelled.",
    needs: "judges:manage",
    body: promoteJudgeSchema,
    response: judgeDetailSchema,
    handle: ({ actor, params, body }) => promoteJudge(actor, params.project, body),
  }),
  defineRoute({
    id: "cancelPromotion",
    method: "delete",
    path: "/projects/{project}/judges/promotion",
    summary: "Call off a promotion that is waiting",
    needs: "judges:manage",
    query: judgeNameSchema,
    response: "empty",
    handle: ({ actor, params, query }) => cancelPromotion(actor, params.project, query),
  }),
  defineRoute({
    id: "archiveJudge",
    method: "post",
    path: "/projects/{project}/judges/archive",
    summary: "Archive a judge, or one of its drafts",
    needs: "judges:manage",
    body: judgeVersionSchema,
    response: judgeDetailSchema,
    handle: ({ actor, params, body }) => archiveJudge(actor, params.project, body),
  }),
  defineRoute({
    id: "getWorkbench",
    method: "get",
    path: "/projects/{project}/workbench",
    summary: "Get how a version of a judge does on the development gold",
    needs: "judges:manage",
    query: workbenchQuerySchema,
    response: workbenchSchema,
    handle: ({ actor, params, query }) => getWorkbench(actor, params.project, query),
  }),
  defineRoute({
    id: "splitGold",
    method: "post",
    path: "/projects/{project}/workbench/split",
    summary: "Give a split to the gold that has none, for good",
    needs: "judges:manage",
    response: goldSplitSchema,
    handle: ({ actor, params }) => splitGold(actor, params.project),
  }),
  defineRoute({
    id: "revealTestScore",
    method: "post",
    path: "/projects/{project}/workbench/test-looks",
    summary: "Run a version on the test gold, and show its score from now on",
    needs: "judges:manage",
    body: revealTestSchema,
    response: runSchema,
    handle: ({ actor, params, body }) => revealTestScore(actor, params.project, body),
  }),
  defineRoute({
    id: "suggestGuidelines",
    method: "post",
    path: "/projects/{project}/workbench/suggestions",
    summary: "Have a model propose guidelines from a version's misses, and try each",
    needs: "judges:manage",
    body: suggestSchema,
    response: suggestionRoundSchema,
    handle: ({ actor, params, body }) => startSuggesting(actor, params.project, body),
  }),
  defineRoute({
    id: "decideGuideline",
    method: "patch",
    path: "/projects/{project}/workbench/suggestions/{round}",
    summary: "Accept or reject a suggested guideline",
    needs: "judges:manage",
    body: decideGuidelineSchema,
    response: suggestionRoundSchema,
    handle: ({ actor, params, body }) => decideGuideline(actor, params.project, params.round, body),
  }),
];
