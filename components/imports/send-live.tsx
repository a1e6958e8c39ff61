import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { CopyField } from "@/components/ui/copy-field";
import { Dialog } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";

function ExporterSettings() {
  const settings = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `${location.origin}/api/v1/projects/${useProject().slug}/otlp`,
    OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Bearer%20TOKEN",
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
  };
  return Object.entries(settings).map(([name, value]) => (
    <div key={name} className="space-y-1">
      <p className="font-mono text-xs">{name}</p>
      <CopyField label={name} value={value} />
    </div>
  ));
}

export function SendLive() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        Send live…
      </Button>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        title="Send traces live"
        description="Start an agent that uses OpenTelemetry with these environment variables."
      >
        <div className="space-y-3">
          <ExporterSettings />
          <p>
            For TOKEN, use an API token from{" "}
            <Link href="/account" className="underline">
              your account
            </Link>
            . Turn on content capture in the agent’s instrumentation, or its traces will have no messages.
          </p>
          <p className="text-muted">A trace appears once its spans have stopped arriving, by default for 30 seconds.</p>
        </div>
      </Dialog>
    </>
  );
}
