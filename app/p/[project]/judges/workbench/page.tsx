import { requireProject, type ProjectParams } from "@/app/session";
import { WorkbenchPage } from "@/components/judges/workbench/workbench-page";

export const metadata = { title: "Workbench" };

export default async function Page(props: ProjectParams) {
  await requireProject(props, "judges:manage");
  return <WorkbenchPage />;
}
