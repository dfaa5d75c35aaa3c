import type { Services } from "../services";

export function registerInit(services: Services): void {
  void services;
}
