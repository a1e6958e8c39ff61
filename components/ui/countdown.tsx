"use client";

import { useEffect, useState } from "react";

/** The whole seconds that are left, of `seconds` as they were at the moment `since`. It reads no clock of the server's. */
function useSecondsLeft(seconds: number, since: number): number {
  const [now, setNow] = useState(since);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Math.ceil(seconds - Math.max(0, now - since) / 1000));
}

export function Countdown({ seconds, since }: { seconds: number; since: number }) {
  const left = useSecondsLeft(seconds, since);
  return (
    <span role="timer" className="font-medium whitespace-nowrap text-warn tabular-nums">
      {Math.floor(left / 60)}:{String(left % 60).padStart(2, "0")} left
    </span>
  );
}
