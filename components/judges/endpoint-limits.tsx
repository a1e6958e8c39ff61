import { useQuery } from "@tanstack/react-query";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import type { Endpoint } from "@/lib/client/types";

/** An endpoint's limits as its form holds them. */
export function limitsOf(endpoint?: Endpoint) {
  const budget = endpoint?.budget;
  return {
    projects: endpoint?.projects ?? null,
    monthly: String(budget?.monthly ?? ""),
    input: String(budget?.prices.input ?? ""),
    output: String(budget?.prices.output ?? ""),
  };
}
type Limits = ReturnType<typeof limitsOf>;

export const limitsToSave = ({ projects, monthly, input, output }: Limits) => ({
  projects,
  budget:
    monthly === "" ? null : { monthly: Number(monthly), prices: { input: Number(input), output: Number(output) } },
});

export function EndpointLimits({ limits, onChange }: { limits: Limits; onChange: (limits: Limits) => void }) {
  const { projects, monthly } = limits;
  const all = useQuery({ queryKey: ["endpoint-projects"], queryFn: api.listEndpointProjects });
  const amount = (key: "monthly" | "input" | "output") => (
    <Input
      type="number"
      min={0}
      step="any"
      required={monthly !== ""}
      disabled={key !== "monthly" && monthly === ""}
      placeholder={key === "monthly" ? "No limit" : undefined}
      value={limits[key]}
      onChange={({ target }) => onChange({ ...limits, [key]: target.value })}
    />
  );
  return (
    <>
      <Checkbox
        label="Only some projects may use it"
        hint="Otherwise anyone with an account can make a project and spend its key."
        checked={projects !== null}
        onChange={({ target }) => onChange({ ...limits, projects: target.checked ? [] : null })}
      />
      {projects && (
        <Loaded query={all}>
          {(list) => (
            <div
              role="group"
              aria-label="Projects"
              className="-mt-2 grid max-h-32 shrink-0 grid-cols-2 gap-1 overflow-y-auto pl-6 wrap-anywhere"
            >
              {list.map(({ slug, name }) => (
                <Checkbox
                  key={slug}
                  label={`${name} (${slug})`}
                  checked={projects.includes(slug)}
                  onChange={({ target }) =>
                    onChange({
                      ...limits,
                      projects: target.checked ? [...projects, slug] : projects.filter((other) => other !== slug),
                    })
                  }
                />
              ))}
            </div>
          )}
        </Loaded>
      )}
      <div>
        <div className="grid grid-cols-3 gap-4">
          <Field label="Monthly budget ($)">{amount("monthly")}</Field>
          <Field label="$ per million tokens in">{amount("input")}</Field>
          <Field label="$ per million tokens out">{amount("output")}</Field>
        </div>
        <p className="mt-1 text-xs text-muted">
          Every call counts at these prices, whatever a project enters, so give those of the dearest model.
        </p>
      </div>
    </>
  );
}
