import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { AppError, messageOf } from "@/lib/core/errors";
import type { Question } from "@/lib/core/questions/question";
import { questionInputsSchema, readQuestions } from "@/lib/core/questions/question-input";
import { parseInput } from "@/lib/server/shared/input";

export function unreadable(path: string, error: unknown): AppError {
  const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
  const cause = missing ? "there is no such file or folder" : messageOf(error).replace(/\.$/, "");
  return new AppError("invalid", `${path} cannot be read: ${cause}.`);
}

export async function readJsonFile<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
  try {
    return parseInput(schema, JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path))));
  } catch (error) {
    throw unreadable(path, error);
  }
}

export async function readQuestionsFile(path: string): Promise<Question[]> {
  const inputs = await readJsonFile(path, questionInputsSchema);
  try {
    return readQuestions(inputs);
  } catch (error) {
    throw unreadable(path, error);
  }
}
