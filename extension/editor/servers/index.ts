import type { Services } from "../services";

export function registerServers(services: Services): void {
  services.log.trace("servers");
}
