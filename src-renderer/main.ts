import { createPinia } from 'pinia';
import { createApp } from 'vue';
import { messageOf } from '../src-main/foundation/errors.ts';
import AppShell from './AppShell.vue';
import { router } from './router.ts';
import { useNotices } from './stores/notices.ts';
import './styles/base.css';
import './styles/controls.css';

const app = createApp(AppShell).use(createPinia()).use(router);
// A handler that does not show its own failure just lets it rise to here.
app.config.errorHandler = (error) => useNotices().show(messageOf(error), 'warning');
app.mount('#app');
