// How Ollama is given a variable, which depends on what started it.
import type { Launcher } from '../observe/process.ts';

export function howToSet(launcher: Launcher | undefined, name: string, value: string): string {
  switch (launcher?.kind) {
    case 'agent':
      return `Add \`${name}: ${value}\` to its \`env\` in the agent's file, and restart the agent or hub that started it.`;
    case 'systemd': {
      const systemctl = launcher.isUser ? 'systemctl --user' : 'sudo systemctl';
      return `Run \`${systemctl} edit ${launcher.unit}\`, add \`Environment="${name}=${value}"\` under [Service], and run \`${systemctl} restart ${launcher.unit}\`.`;
    }
    case 'macos':
      return `Run \`launchctl setenv ${name} ${value}\` and restart the Ollama app, or start it with \`${name}=${value} ollama serve\`.`;
    case 'windows':
      return `Run \`setx ${name} ${value}\`, quit Ollama from the task bar, and start it again.`;
    case 'container':
      return `Create its container again with \`-e ${name}=${value}\`.`;
    case 'shell':
      return `Stop it, and start it with \`${name}=${value} ollama serve\`.`;
    default:
      return `Restart it with \`${name}=${value}\` in its environment.`;
  }
}
