declare module "jstat" {
  const jStat: {
    beta: { inv(p: number, a: number, b: number): number; cdf(x: number, a: number, b: number): number };
    hypgeom: { cdf(x: number, population: number, successes: number, draws: number): number };
  };
  export default jStat;
}
