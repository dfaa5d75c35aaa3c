import type { Services } from "../services";

export function registerReport(services: Services): void {
  void services;
}
