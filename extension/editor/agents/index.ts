import type { Services } from "../services";

export function registerAgentSupport(services: Services): void {
  services.log.trace("agents");
}
