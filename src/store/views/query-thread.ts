// The entry point of the thread that a query blocks.
import { parentPort, workerData } from 'node:worker_threads';
import { answerTo } from './query.ts';

parentPort?.postMessage('started');
parentPort?.postMessage(answerTo(workerData));
