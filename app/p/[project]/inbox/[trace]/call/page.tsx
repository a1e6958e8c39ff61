import { requireProject } from "@/app/session";
import { HeldCallScreen } from "@/components/guard/held-call-screen";

export const metadata = { title: "Held call" };

export default async function Page(props: { params: Promise<{ project: string; trace: string }> }) {
  await requireProject(props, "rulings:write");
  const { trace } = await props.params;
  return <HeldCallScreen key={trace} traceId={trace} />;
}
