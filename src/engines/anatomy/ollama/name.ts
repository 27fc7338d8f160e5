// The rules are in `core/`, where the page can reach them too.
export * from '../../../core/ollama-name.ts';
