import { events } from './events.ts';

events.push('loaded');
export const GAIN = 3;
