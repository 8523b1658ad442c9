<script setup lang="ts">
import type { AddReport } from '../../src-main/datasets/dataset.ts';

defineProps<{ report: AddReport }>();
</script>

<template>
  <div class="card stack tight" role="status">
    <p v-for="{ id, selfTest } in report.added" :key="id">
      <span class="tag good">added</span> <b>{{ id }}</b> <span class="muted">&ensp;{{ selfTest }}</span>
    </p>
    <p v-for="{ path, reason } in report.left" :key="path + reason">
      <span class="tag warm">left</span> <code>{{ path }}</code> <span class="muted">&ensp;{{ reason }}</span>
    </p>
  </div>
</template>
