{{- if include "leoflow-secrets.webhookOn" . }}
{{- $name := include "leoflow-secrets.webhookName" . }}
{{- $ports := include "leoflow-secrets.webhookPorts" . | fromJson }}
{{- $injects := include "leoflow-secrets.webhookInjects" . }}
{{- $selector := include "leoflow-secrets.webhookSelector" . }}
{{- $metadata := dict "name" $name "namespace" .Release.Namespace "labels" (include "leoflow-secrets.labels" . | fromYaml) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  replicas: {{ .Values.webhook.replicas | default 2 | int }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      # None of a task's labels, so the pods never need themselves in order to start.
      {{- include "leoflow-secrets.podMetadata" (dict "root" . "own" .Values.webhook "labels" (fromYaml $selector) "container" "webhook") | nindent 6 }}
    spec:
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: {{ not (empty $injects) }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- include "leoflow-secrets.placement" (dict "root" . "own" .Values.webhook) | indent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      containers:
        - name: webhook
          image: {{ include "leoflow-secrets.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy | default "IfNotPresent" }}
          command: [leoflow-webhook]
          {{- if $injects }}
          args: {{ list $name (include "leoflow-secrets.fullname" .) (include "leoflow-secrets.webhookConfiguration" .) | toJson }}
          {{- end }}
          ports:
            {{- range $portName, $port := $ports }}
            - {name: {{ $portName }}, containerPort: {{ $port }}}
            {{- end }}
          startupProbe: {tcpSocket: {port: control}, periodSeconds: 1, failureThreshold: 120}
          # At the default period, a pod that listens may stay unready for ten seconds.
          readinessProbe: {tcpSocket: {port: control}, periodSeconds: 1, failureThreshold: 30}
          # Callers go on choosing a pod for a moment after its Service has dropped it.
          lifecycle: {preStop: {sleep: {seconds: 3}}}
          resources: {{ .Values.webhook.resources | default dict | toJson }}
          securityContext: {{- include "leoflow-secrets.securityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- toYaml $metadata | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Service
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: control, port: {{ $ports.control }}}
    - {name: admission, port: 443, targetPort: {{ $ports.admission }}}
{{- if gt (int (.Values.webhook.replicas | default 2)) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- end }}
