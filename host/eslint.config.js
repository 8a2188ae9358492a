import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['web/**', 'xtask/js/play/**'], languageOptions: { globals: globals.browser } },
  { files: ['xtask/**', 'web/tests/**'], languageOptions: { globals: globals.node } },
];
