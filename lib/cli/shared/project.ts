import type { Api } from "@/lib/client/api";
import { AppError } from "@/lib/core/errors";
import { note } from "./output";

/** The slug of the project that `--project` names, by its slug or its name; null if there is none. */
export async function findProject(api: Api, wanted: string): Promise<string | null> {
  const projects = await api.listProjects();
  if (projects.some((project) => project.slug === wanted)) return wanted;
  const slugs = projects.filter((project) => project.name === wanted.trim()).map((project) => project.slug);
  if (slugs.length > 1)
    throw new AppError("invalid", `Several projects are named "${wanted}". Use one of: ${slugs.join(", ")}.`);
  return slugs[0] ?? null;
}

export async function requireProject(api: Api, wanted: string): Promise<string> {
  const slug = await findProject(api, wanted);
  if (!slug) throw new AppError("not_found", `There is no project "${wanted}". \`tribunal projects\` lists them.`);
  return slug;
}

export async function findOrCreateProject(api: Api, wanted: string): Promise<string> {
  const found = await findProject(api, wanted);
  if (found) return found;
  const { slug } = await api.createProject({ name: wanted });
  note(`Created the project ${slug}.`);
  return slug;
}
