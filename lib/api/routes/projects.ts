import { z } from "zod";
import { defineRoute } from "@/lib/api/http/route";
import {
  createProjectSchema,
  projectProgressSchema,
  projectSchema,
  projectSummarySchema,
  updateProjectSchema,
} from "@/lib/core/contracts/projects";
import { judgeRunSchema, reportQuerySchema, reportSchema, runJudgesSchema } from "@/lib/core/contracts/report";
import { runJudges } from "@/lib/server/judges/proxy-job";
import { createCodingDemoProject, createDemoProject } from "@/lib/server/projects/demo";
import { getProgress } from "@/lib/server/projects/progress";
import { createProject, getProject, listProjects, updateProject } from "@/lib/server/projects/projects";
import { getReport } from "@/lib/server/reports/get-report";

export const projectRoutes = [
  defineRoute({
    id: "listProjects",
    method: "get",
    path: "/projects",
    summary: "List your projects",
    needs: "signed in",
    response: z.array(projectSummarySchema),
    handle: ({ actor }) => listProjects(actor),
  }),
  defineRoute({
    id: "createProject",
    method: "post",
    path: "/projects",
    summary: "Create a project that you own",
    needs: "signed in",
    body: createProjectSchema,
    response: projectSchema,
    status: 201,
    handle: ({ actor, body }) => createProject(actor, body),
  }),
  defineRoute({
    id: "createDemoProject",
    method: "post",
    path: "/demo",
    summary: "Create a project with the example traces",
    needs: "signed in",
    response: projectSchema,
    status: 201,
    handle: ({ actor }) => createDemoProject(actor),
  }),
  defineRoute({
    id: "createCodingDemoProject",
    method: "post",
    path: "/demo/coding",
    summary: "Create a project with example coding-agent traces, and questions of its own",
    needs: "signed in",
    response: projectSchema,
    status: 201,
    handle: ({ actor }) => createCodingDemoProject(actor),
  }),
  defineRoute({
    id: "getProject",
    method: "get",
    path: "/projects/{project}",
    summary: "Get a project, with its rubric and your role",
    needs: "project:read",
    response: projectSchema,
    handle: ({ actor, params }) => getProject(actor, params.project),
  }),
  defineRoute({
    id: "updateProject",
    method: "patch",
    path: "/projects/{project}",
    summary: "Change a project's settings",
    needs: "project:manage",
    body: updateProjectSchema,
    response: projectSchema,
    handle: ({ actor, params, body }) => updateProject(actor, params.project, body),
  }),
  defineRoute({
    id: "runJudges",
    method: "post",
    path: "/projects/{project}/judges/run",
    summary: "Run the proxy panel on the traces that have no verdict from it",
    needs: "judges:run",
    body: runJudgesSchema,
    response: judgeRunSchema,
    handle: ({ actor, params, body }) => runJudges(actor, params.project, body),
  }),
  defineRoute({
    id: "getReport",
    method: "get",
    path: "/projects/{project}/report",
    summary: "Get each judge's metrics against gold, and the agreement between labellers",
    needs: "reports:read",
    query: reportQuerySchema,
    response: reportSchema,
    handle: ({ actor, params, query }) => getReport(actor, params.project, query),
  }),
  defineRoute({
    id: "getProgress",
    method: "get",
    path: "/projects/{project}/progress",
    summary: "Count a project’s judges, open queues, open cases and releases",
    needs: "reports:read",
    response: projectProgressSchema,
    handle: ({ actor, params }) => getProgress(actor, params.project),
  }),
];
