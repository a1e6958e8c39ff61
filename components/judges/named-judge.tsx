import { atVersion } from "@/components/judges/common/versions";
import type { JudgeDetail } from "@/lib/client/types";
import { Gavel } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/context/project-context";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { useJudges } from "./common/queries";

/** Finds the judge that the URL names, and shows a loading or error page until it is found. With `versioned`, the URL may name a version too. */
export function NamedJudge({
  versioned,
  children,
}: {
  versioned?: boolean;
  children: (judge: JudgeDetail) => ReactNode;
}) {
  const { slug } = useProject();
  const params = useSearchParams();
  const name = params.get("name");
  const judges = useJudges({ all: true });
  const judge = judges.data?.find((one) => one.name === name);
  if (judge) return children(versioned ? atVersion(judge, params.get("version")) : judge);
  return (
    <Page title="Judge">
      <Loaded query={judges}>
        {() => (
          <EmptyState
            icon={Gavel}
            title="This project has no such judge"
            action={<ButtonLink href={`/p/${slug}/judges`}>All judges</ButtonLink>}
          />
        )}
      </Loaded>
    </Page>
  );
}
