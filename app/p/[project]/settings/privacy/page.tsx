import { requireProject, type ProjectParams } from "@/app/session";
import { PrivacyScreen } from "@/components/privacy/privacy-screen";

export const metadata = { title: "Privacy" };

export default async function Page(props: ProjectParams) {
  await requireProject(props, "project:manage");
  return <PrivacyScreen />;
}
