import type { Services } from "../services";

export function registerAuthoring(services: Services): void {
  services.log.trace("authoring");
}
