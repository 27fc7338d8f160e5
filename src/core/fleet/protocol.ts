// The greeting, and what every agent answers.
import { z } from 'zod';
import { engineInfoSchema } from '../catalog.ts';
import { machineSchema } from '../machine.ts';
import { sampleSchema } from '../telemetry/samples.ts';
import { declaredSchema, memberNameSchema } from './member.ts';
import { method, topic } from './method.ts';

/** Raised only by a change that an older peer would get wrong. A method that one side lacks needs none. */
export const PROTOCOL = 1;

export const SOCKET_PATH = '/api/agent/socket';

/** What an agent says of itself. `machine` is as detected, so its id is that of the host. */
export const presenceSchema = z.object({
  version: z.string().max(100),
  machine: machineSchema,
  declared: declaredSchema.nullable().describe('From its own config'),
});

/** The agent's first call. Nothing else is answered before it. */
export const HELLO = method({
  name: 'hello',
  params: presenceSchema.extend({
    protocol: z.number(),
    token: z.string().max(200),
    name: memberNameSchema.nullable().describe('Null lets the hub name it after its host'),
  }),
  reply: z.object({ version: z.string(), id: z.string(), name: z.string() }),
});

export const ADVERTISE = method({ name: 'advertise', params: z.null(), reply: z.array(engineInfoSchema) });

/** As the sensors gave it: its GPUs are in the detected order. */
export const SAMPLE = topic({ name: 'sample', data: sampleSchema });

export type Presence = z.infer<typeof presenceSchema>;
export type Hello = z.infer<typeof HELLO.params>;
export type Welcome = z.infer<typeof HELLO.reply>;
