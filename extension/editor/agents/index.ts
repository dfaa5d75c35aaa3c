import type { Services } from "../services";
import { registerSetup } from "./setup";
import { registerTools } from "./tools";
import { shareWindow } from "./window";

/** Plain chat. The hook itself is in the agent plugin, which the manifest contributes. */
export function registerAgentSupport(services: Services): void {
  shareWindow(services);
  registerTools(services);
  registerSetup(services);
}
