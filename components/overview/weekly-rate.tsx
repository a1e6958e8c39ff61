import { useReportQuery } from "@/components/calibration/common/use-report-query";
import { useProject } from "@/components/context/project-context";
import { FlaggedChart, RiseNotices } from "@/components/rates/rate-chart";
import { useRates } from "@/components/rates/use-rates";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { filterSearch } from "@/lib/client/filter";

/** Shown once there are two weeks to compare. It is about the judge whose rate rose, if one did. */
export function WeeklyRate() {
  const { slug } = useProject();
  const picked = useReportQuery();
  const usual = useRates({ by: "week" });
  const risen = usual.data?.rises[0]?.judge;
  const judge = risen === usual.data?.judge || usual.isPlaceholderData ? undefined : risen;
  const { data: rates, error } = useRates({ by: "week", judge });
  if (error) return <Notice tone="error">The weekly rate could not be loaded. {error.message}</Notice>;
  if (!rates || rates.groups.length < 2 || rates.judge === null) return null;
  return (
    <>
      <RiseNotices rises={rates.rises} />
      <Card>
        <CardHeader
          title="Flagged each week"
          description="A dot is a week’s rate. Its bar is the 95% interval, which is long where there are few traces."
          actions={
            <ButtonLink size="sm" href={`/p/${slug}/rates${filterSearch(picked)}`}>
              Rates
            </ButtonLink>
          }
        />
        <CardBody>
          <FlaggedChart rates={rates} />
        </CardBody>
      </Card>
    </>
  );
}
