// A container's health check, since its image has no curl: exits 0 when the hub on this data folder is ready.
import { requestHub } from '../dist/services/hub-client/request.js';
import { readRunningHub } from '../dist/services/hub-client/running.js';

try {
  const hub = readRunningHub();
  if (!hub) throw new Error('No hub is running on this data folder.');
  const response = await requestHub(hub.url, { pin: hub.pin }, '/ready', {});
  console.log(await response.text());
  process.exitCode = response.ok ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
