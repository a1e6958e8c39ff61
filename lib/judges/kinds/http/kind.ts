import { QUESTION_TYPES } from "@/lib/core/questions/question";
import { defineKind } from "@/lib/judges/kinds/definition";
import { httpConfigSchema } from "./config";
import { httpMethod } from "./method";

export default defineKind({
  id: "http",
  name: "HTTP",
  remote: {
    configSchema: httpConfigSchema,
    protocols: [
      {
        id: "http",
        name: "HTTP judge",
        urlHint: "Each trace is posted to this address.",
        services: [{ name: "HTTP judge", url: "", needsKey: false }],
      },
    ],
    modelHint: "Sent with each trace. Change it when the model behind the URL changes.",
    fields: [],
    questionTypes: [...QUESTION_TYPES],
    followsRubric: false,
    thresholdStep: () => null,
    createMethod: httpMethod,
  },
});
