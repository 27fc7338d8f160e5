// What a recording may hold. The keys are those of a `gpu_metrics` attachment.
export const QUANTITIES = {
  power_w: { label: 'Power', unit: 'W' },
  temperature_c: { label: 'Temperature', unit: '°C' },
  utilization_pct: { label: 'Utilisation', unit: '%' },
  clock_mhz: { label: 'Clock', unit: 'MHz' },
  memory_used_mib: { label: 'Memory in use', unit: 'MiB' },
  memory_utilization_pct: { label: 'Memory activity', unit: '%' },
  memory_clock_mhz: { label: 'Memory clock', unit: 'MHz' },
  memory_temperature_c: { label: 'Memory temperature', unit: '°C' },
};

export type Quantity = keyof typeof QUANTITIES;

export const QUANTITY_KEYS = Object.keys(QUANTITIES) as Quantity[];
