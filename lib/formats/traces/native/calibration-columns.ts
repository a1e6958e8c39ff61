/** The CSV columns that hold a field of the calibration row as JSON. An import reads these, and no others. */
export const JSON_COLUMNS = {
  metadataJson: "metadata",
  toolsJson: "tools",
  stepsJson: "steps",
  goldJson: "gold",
  referenceJson: "reference",
  labelsJson: "labels",
  labelHistoryJson: "labelHistory",
  rulingsJson: "rulings",
  verdictsJson: "verdicts",
} as const;

/** Holds `scores`, `link`, `questions` and `positions`, where the row has them. */
export const LOGGED_COLUMN = "loggedJson";

/** Holds `id`, `dataset` and `externalId` exactly: their flat columns are altered where they could start a formula. */
export const IDS_COLUMN = "idsJson";
