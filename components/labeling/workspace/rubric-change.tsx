import { BookOpen } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { z } from "zod";
import { useMe, useProject } from "@/components/context/project-context";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { useIsShown } from "@/components/ui/stage";
import { browserStore } from "@/components/ui/browser-store";
import { can } from "@/lib/core/permissions";
import { useRubricWatch } from "@/components/context/use-latest-rubric";

type RubricChangeProps = { shownVersion: number; onRead: () => void };

/** Tells a labeller that the rubric has changed since they last worked, until they ask to see it. */
export function RubricChange({ shownVersion, onRead }: RubricChangeProps) {
  const { slug, role, rubric } = useProject();
  const key = `tribunal:rubric-read:${useMe().id ?? "operator"}:${slug}`;
  const store = useMemo(() => browserStore(key, z.number()), [key]);
  const [firstVersion] = useState(shownVersion);
  const [readHere, setReadHere] = useState(0);
  const isActive = useIsShown() && can(role, "labels:write");
  useRubricWatch(slug, isActive);
  useEffect(() => {
    if (store.read() === null) store.write(firstVersion);
  }, [store, firstVersion]);

  const isBehind = shownVersion < rubric.version;
  const isUnread = Math.max(readHere, store.read() ?? firstVersion) < rubric.version;
  if (!isActive || !(isBehind || isUnread)) return null;

  function read() {
    store.write(rubric.version);
    setReadHere(rubric.version);
    onRead();
  }
  return (
    <Banner icon={BookOpen} label="Rubric change" urgent>
      <div className="flex items-center gap-2">
        <p role="status" className="flex-1">
          <strong className="font-semibold">The rubric has changed.</strong>{" "}
          {isBehind
            ? `You began this label under version ${shownVersion}, which is still on screen.`
            : `Version ${shownVersion} applies from now on.`}
        </p>
        <Button size="sm" onClick={read}>
          Read version {rubric.version}
        </Button>
      </div>
    </Banner>
  );
}
