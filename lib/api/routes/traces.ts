import { z } from "zod";
import { defineRoute } from "@/lib/api/http/route";
import { facetsSchema } from "@/lib/core/contracts/projects";
import { exportCountSchema, exportQuerySchema } from "@/lib/core/contracts/report";
import { saveViewSchema, taggedSchema, tagTracesSchema, viewSchema } from "@/lib/core/contracts/table";
import { tableQuerySchema } from "@/lib/core/contracts/tidy-tables";
import { neighborsSchema, traceDetailSchema, tracePageQuerySchema, tracePageSchema } from "@/lib/core/contracts/traces";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { calibrationRowSchema } from "@/lib/core/releases/calibration-row";
import { exportTable } from "@/lib/server/exports/export-table";
import { countExport, exportTraces } from "@/lib/server/exports/export-traces";
import { getFacets } from "@/lib/server/traces/facets";
import { getTrace } from "@/lib/server/traces/get-trace";
import { getNeighbors, listTraces } from "@/lib/server/traces/list-traces";
import { downloadSource } from "@/lib/server/traces/origin";
import { tagTraces } from "@/lib/server/traces/tag-traces";
import { deleteView, listViews, saveView } from "@/lib/server/traces/views";

export const traceRoutes = [
  defineRoute({
    id: "listTraces",
    method: "get",
    path: "/projects/{project}/traces",
    summary: "List the traces that match a filter, one page at a time",
    needs: "traces:browse",
    query: tracePageQuerySchema,
    response: tracePageSchema,
    handle: ({ actor, params, query }) => listTraces(actor, params.project, query),
  }),
  defineRoute({
    id: "getFacets",
    method: "get",
    path: "/projects/{project}/facets",
    summary: "List the datasets, judges, metadata and tags by which traces can be filtered",
    needs: "traces:browse",
    response: facetsSchema,
    handle: ({ actor, params }) => getFacets(actor, params.project),
  }),
  defineRoute({
    id: "getTrace",
    method: "get",
    path: "/projects/{project}/traces/{trace}",
    summary: "Get a trace, with the verdicts and labels that you may see",
    needs: "project:read",
    response: traceDetailSchema,
    handle: ({ actor, params }) => getTrace(actor, params.project, params.trace),
  }),
  defineRoute({
    id: "getNeighbors",
    method: "get",
    path: "/projects/{project}/traces/{trace}/neighbors",
    summary: "Get the traces before and after a trace in a filtered list",
    needs: "traces:browse",
    query: traceFilterSchema,
    response: neighborsSchema,
    handle: ({ actor, params, query }) => getNeighbors(actor, params.project, params.trace, query),
  }),
  defineRoute({
    id: "getSource",
    method: "get",
    path: "/projects/{project}/traces/{trace}/source",
    summary: "Download the source record that a trace was read from",
    description: "Only people who may see the trace's reference can download it.",
    needs: "project:read",
    response: {
      download: "The record's text as it was imported, which is JSON or JSONL.",
      content: { "text/plain": "text" },
    },
    handle: ({ actor, params }) => downloadSource(actor, params.project, params.trace),
  }),
  defineRoute({
    id: "exportTraces",
    method: "get",
    path: "/projects/{project}/export",
    summary: "Download the traces that match a filter, with their gold, labels and verdicts",
    needs: "traces:export",
    query: exportQuerySchema,
    response: {
      download: "One trace a line, as JSONL or, with `format=csv`, as CSV.",
      content: { "text/csv": "text", "application/x-ndjson": calibrationRowSchema },
    },
    handle: ({ actor, params, query }) => exportTraces(actor, params.project, query),
  }),
  defineRoute({
    id: "countExport",
    method: "get",
    path: "/projects/{project}/export/count",
    summary: "Count the rows that an export would have",
    needs: "traces:export",
    query: traceFilterSchema,
    response: exportCountSchema,
    handle: ({ actor, params, query }) => countExport(actor, params.project, query),
  }),
  defineRoute({
    id: "tagTraces",
    method: "post",
    path: "/projects/{project}/tags",
    summary: "Put one of the project’s own tags on traces, or take it off",
    needs: "traces:organize",
    body: tagTracesSchema,
    response: taggedSchema,
    handle: ({ actor, params, body }) => tagTraces(actor, params.project, body),
  }),
  defineRoute({
    id: "listViews",
    method: "get",
    path: "/projects/{project}/views",
    summary: "List the saved views of the table",
    needs: "traces:browse",
    response: z.array(viewSchema),
    handle: ({ actor, params }) => listViews(actor, params.project),
  }),
  defineRoute({
    id: "saveView",
    method: "post",
    path: "/projects/{project}/views",
    summary: "Save a view of the table",
    needs: "traces:organize",
    body: saveViewSchema,
    response: viewSchema,
    handle: ({ actor, params, body }) => saveView(actor, params.project, body),
  }),
  defineRoute({
    id: "deleteView",
    method: "delete",
    path: "/projects/{project}/views/{view}",
    summary: "Delete a saved view",
    needs: "traces:organize",
    response: "empty",
    handle: ({ actor, params }) => deleteView(actor, params.project, params.view),
  }),
  defineRoute({
    id: "exportTable",
    method: "get",
    path: "/projects/{project}/export/table",
    summary: "Download one tidy table of the traces that match a filter",
    needs: "traces:export",
    query: tableQuerySchema,
    response: {
      download: "The table, as Parquet or CSV.",
      content: { "application/vnd.apache.parquet": "binary", "text/csv": "text" },
    },
    handle: ({ actor, params, query }) => exportTable(actor, params.project, query),
  }),
];
