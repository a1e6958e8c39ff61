import { requireProject, type ProjectParams } from "@/app/session";
import { GuardScreen } from "@/components/guard/guard-screen";

export const metadata = { title: "Guard" };

export default async function Page(props: ProjectParams) {
  await requireProject(props, "project:manage");
  return <GuardScreen />;
}
