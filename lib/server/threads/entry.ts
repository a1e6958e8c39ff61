import { serveTasks } from "@/lib/platform/threads/serve";

// What a worker thread starts with. Each group of tasks is loaded on first use, so a thread holds only the code it needs.
export default serveTasks({
  exports: () => import("@/lib/server/exports/tasks"),
  guard: () => import("@/lib/server/guard/tasks"),
  imports: () => import("@/lib/server/imports/reading/tasks"),
  learned: () => import("@/lib/server/learned/tasks"),
  masking: () => import("@/lib/server/shared/masking/tasks"),
  proxy: () => import("@/lib/server/judges/proxy-task"),
  releases: () => import("@/lib/server/releases/tasks"),
  reread: () => import("@/lib/server/imports/reread/read-source-task"),
  search: () => import("@/lib/server/shared/search/tasks"),
  signatures: () => import("@/lib/server/shared/signature-task"),
});
