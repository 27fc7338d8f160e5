export * from '../../core/dashboard/palette.ts';
