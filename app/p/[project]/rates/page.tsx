import { requireProject, type ProjectParams } from "@/app/session";
import { RatesScreen } from "@/components/rates/rates-screen";

export const metadata = { title: "Rates" };

export default async function Page(props: ProjectParams) {
  await requireProject(props, "reports:read");
  return <RatesScreen />;
}
