import { z } from "zod";
import { defineRoute } from "@/lib/api/http/route";
import {
  adoptCascadeSchema,
  cascadePlanSchema,
  cascadeQuerySchema,
  cascadeStateSchema,
  compareQuerySchema,
  comparisonSchema,
  curvesQuerySchema,
  curvesSchema,
  derivePairSchema,
  estimateSchema,
  estimatesQuerySchema,
  extensionSchema,
  fullReportQuerySchema,
  fullReportSchema,
  hardnessSchema,
  matrixSchema,
  peopleReportSchema,
  slicesQuerySchema,
  slicesSchema,
} from "@/lib/core/contracts/calibration";
import { questionReportQuerySchema, questionReportSchema } from "@/lib/core/contracts/question-report";
import { queueDetailSchema } from "@/lib/core/contracts/queues";
import { ratesQuerySchema, ratesSchema } from "@/lib/core/contracts/rates";
import { reportQuerySchema } from "@/lib/core/contracts/report";
import { derivedPairSchema } from "@/lib/core/contracts/review";
import { diagnosisSchema } from "@/lib/core/labels/diagnosis";
import { adoptCascade, getCascade, removeCascade } from "@/lib/server/cascade/adopt";
import { planCascade } from "@/lib/server/cascade/plan";
import { saveDiagnosis } from "@/lib/server/diagnosis/diagnosis";
import { getFullReport } from "@/lib/server/full-report/full-report";
import { extendQueue } from "@/lib/server/queues/extend-queue";
import { getRates } from "@/lib/server/rates/get-rates";
import { compareJudges, getMatrix } from "@/lib/server/reports/comparison";
import { getCurves } from "@/lib/server/reports/curves";
import { getEstimates } from "@/lib/server/reports/estimates";
import { getHardness } from "@/lib/server/reports/hardness";
import { getPeopleReport } from "@/lib/server/reports/people";
import { getQuestionReport } from "@/lib/server/reports/question-report";
import { getSlices } from "@/lib/server/reports/slices";
import { derivePair } from "@/lib/server/review/derive-pair";

export const calibrationRoutes = [
  defineRoute({
    id: "getFullReport",
    method: "get",
    path: "/projects/{project}/report/full",
    summary: "Get the report with all its parts",
    needs: "reports:read",
    query: fullReportQuerySchema,
    response: fullReportSchema,
    handle: ({ actor, params, query }) => getFullReport(actor, params.project, query),
  }),
  defineRoute({
    id: "getQuestionReport",
    method: "get",
    path: "/projects/{project}/report/question",
    summary: "Measure the judges and the labellers' agreement on one question",
    needs: "reports:read",
    query: questionReportQuerySchema,
    response: questionReportSchema,
    handle: ({ actor, params, query }) => getQuestionReport(actor, params.project, query),
  }),
  defineRoute({
    id: "getCurves",
    method: "get",
    path: "/projects/{project}/report/curves",
    summary: "Get a judge's threshold, ROC and reliability curves",
    needs: "reports:read",
    query: curvesQuerySchema,
    response: curvesSchema,
    handle: ({ actor, params, query }) => getCurves(actor, params.project, query),
  }),
  defineRoute({
    id: "getEstimates",
    method: "get",
    path: "/projects/{project}/report/estimates",
    summary: "List the estimates from each measuring queue, newest first",
    needs: "reports:read",
    query: estimatesQuerySchema,
    response: z.array(estimateSchema),
    handle: ({ actor, params, query }) => getEstimates(actor, params.project, query),
  }),
  defineRoute({
    id: "getMatrix",
    method: "get",
    path: "/projects/{project}/report/matrix",
    summary: "Get the agreement between each pair of judges",
    needs: "reports:read",
    query: reportQuerySchema,
    response: matrixSchema,
    handle: ({ actor, params, query }) => getMatrix(actor, params.project, query),
  }),
  defineRoute({
    id: "compareJudges",
    method: "get",
    path: "/projects/{project}/report/comparison",
    summary: "Compare two judges or versions on the traces that both decided",
    needs: "reports:read",
    query: compareQuerySchema,
    response: comparisonSchema,
    handle: ({ actor, params, query }) => compareJudges(actor, params.project, query),
  }),
  defineRoute({
    id: "getPeopleReport",
    method: "get",
    path: "/projects/{project}/report/people",
    summary: "Get labellers' changed answers and likely label errors",
    needs: "reports:read",
    query: reportQuerySchema,
    response: peopleReportSchema,
    handle: ({ actor, params, query }) => getPeopleReport(actor, params.project, query),
  }),
  defineRoute({
    id: "getSlices",
    method: "get",
    path: "/projects/{project}/report/slices",
    summary: "Get each judge's metrics on each slice of the traces",
    needs: "reports:read",
    query: slicesQuerySchema,
    response: slicesSchema,
    handle: ({ actor, params, query }) => getSlices(actor, params.project, query),
  }),
  defineRoute({
    id: "getHardness",
    method: "get",
    path: "/projects/{project}/report/hardness",
    summary: "Get the judges' results on hard traces and paired versions",
    needs: "reports:read",
    query: reportQuerySchema,
    response: hardnessSchema,
    handle: ({ actor, params, query }) => getHardness(actor, params.project, query),
  }),
  defineRoute({
    id: "extendQueue",
    method: "post",
    path: "/projects/{project}/queues/{queue}/extend",
    summary: "Draw more traces into a measuring queue",
    needs: "queues:manage",
    body: extensionSchema,
    response: queueDetailSchema,
    handle: ({ actor, params, body }) => extendQueue(actor, params.project, params.queue, body),
  }),
  defineRoute({
    id: "saveDiagnosis",
    method: "put",
    path: "/projects/{project}/traces/{trace}/diagnosis",
    summary: "Replace a trace's difficulty tags and the causes of judges' misses",
    needs: "rulings:write",
    body: diagnosisSchema,
    response: diagnosisSchema,
    handle: ({ actor, params, body }) => saveDiagnosis(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "derivePair",
    method: "post",
    path: "/projects/{project}/traces/{trace}/pairs",
    summary: "Create a paired version of a trace, with a ruling on it",
    needs: "rulings:write",
    body: derivePairSchema,
    status: 201,
    response: derivedPairSchema,
    handle: ({ actor, params, body }) => derivePair(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "planCascade",
    method: "get",
    path: "/projects/{project}/cascade/plan",
    summary: "Work out which verdicts can be accepted at a guaranteed error rate",
    needs: "reports:read",
    query: cascadeQuerySchema,
    response: cascadePlanSchema,
    handle: ({ actor, params, query }) => planCascade(actor, params.project, query),
  }),
  defineRoute({
    id: "getCascade",
    method: "get",
    path: "/projects/{project}/cascade",
    summary: "Get the gate's cascade and the results of its audit",
    needs: "reports:read",
    response: cascadeStateSchema,
    handle: ({ actor, params }) => getCascade(actor, params.project),
  }),
  defineRoute({
    id: "adoptCascade",
    method: "put",
    path: "/projects/{project}/cascade",
    summary: "Fit a cascade and make it the gate's policy",
    needs: "project:manage",
    body: adoptCascadeSchema,
    response: cascadeStateSchema,
    handle: ({ actor, params, body }) => adoptCascade(actor, params.project, body),
  }),
  defineRoute({
    id: "removeCascade",
    method: "delete",
    path: "/projects/{project}/cascade",
    summary: "Remove the cascade, so that the gate uses its own rules",
    needs: "project:manage",
    response: "empty",
    handle: ({ actor, params }) => removeCascade(actor, params.project),
  }),
  defineRoute({
    id: "getRates",
    method: "get",
    path: "/projects/{project}/rates",
    summary: "Get the flagged and the true rate, by period or metadata field",
    needs: "reports:read",
    query: ratesQuerySchema,
    response: ratesSchema,
    handle: ({ actor, params, query }) => getRates(actor, params.project, query),
  }),
];
