import { requireProject, type ProjectParams } from "@/app/session";
import { ProbeScreen } from "@/components/probes/probe-screen";

export const metadata = { title: "Probe a model" };

export default async function Page(props: ProjectParams) {
  await requireProject(props, "data:import");
  return <ProbeScreen />;
}
