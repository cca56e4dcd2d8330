// One program, so that all tests share one browser.
import { after } from 'node:test';
import './debugging';
import './editing';
import { closeBrowser } from './harness';

after(closeBrowser);
