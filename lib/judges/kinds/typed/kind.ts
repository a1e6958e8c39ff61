import { BASE_URL_HINT, LENGTH_FIELDS } from "@/lib/judges/kinds/common-config";
import { defineKind } from "@/lib/judges/kinds/definition";
import { typedConfigSchema } from "./config";
import { typedMethod } from "./method";

export default defineKind({
  id: "typed",
  name: "Typed",
  remote: {
    configSchema: typedConfigSchema,
    protocols: [
      {
        id: "typed",
        name: "Typed (JEV)",
        urlHint: BASE_URL_HINT,
        services: [{ name: "JEV", url: "https://api.typesafe.ai", needsKey: true, keyVariable: "TYPESAFE_API_KEY" }],
      },
    ],
    modelHint: "A typed judge answers with probabilities, and gives no reasons.",
    fields: LENGTH_FIELDS,
    questionTypes: ["boolean", "choice", "scale", "multi"],
    followsRubric: true,
    thresholdStep: () => 0.1,
    createMethod: (config, { rubric }) => typedMethod(config, rubric),
  },
});
