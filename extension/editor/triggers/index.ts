import type { Services } from "../services";

export function registerTriggers(services: Services): void {
  void services;
}
