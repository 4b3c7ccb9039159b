apiVersion: v1
items:
- apiVersion: apps/v1
  data:
    content: eyJzcGVjIjp7ImltYWdlIjoidGVzdC1qb2I6Mi4yIiwiZmxpbmtWZXJzaW9uIjoidjJfMiIsInNlcnZpY2VBY2NvdW50IjoiZGVmYXVsdCIsImZsaW5rQ29uZmlndXJhdGlvbiI6eyJlbnYuamF2YS5vcHRzLmFsbCI6Ii1YWDpUaWVyZWRTdG9wQXRMZXZlbD0xIC1YWDorVXNlU2VyaWFsR0MgLVhYOitVbmxvY2tEaWFnbm9zdGljVk1PcHRpb25zIC1YWDotQnl0ZWNvZGVWZXJpZmljYXRpb25SZW1vdGUiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5kaXIiOiJmaWxlOi8vL3N0YXRlL3JlY3JlYXRlZC9jaGVja3BvaW50cyIsImV4ZWN1dGlvbi5jaGVja3BvaW50aW5nLmludGVydmFsIjoiMXMiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5zYXZlcG9pbnQtZGlyIjoiZmlsZTovLy9zdGF0ZS9yZWNyZWF0ZWQvc2F2ZXBvaW50cyIsImt1YmVybmV0ZXMuZW50cnkucGF0aCI6Ii91c3IvYmluL2VudiIsImt1YmVybmV0ZXMuam9ibWFuYWdlci5jcHUubGltaXQtZmFjdG9yIjoiMjAiLCJrdWJlcm5ldGVzLnRhc2ttYW5hZ2VyLmNwdS5saW1pdC1mYWN0b3IiOiIyMCIsInRhc2ttYW5hZ2VyLm51bWJlck9mVGFza1Nsb3RzIjoiMiJ9LCJwb2RUZW1wbGF0ZSI6eyJzcGVjIjp7ImNvbnRhaW5lcnMiOlt7Im5hbWUiOiJmbGluay1tYWluLWNvbnRhaW5lciIsInZvbHVtZU1vdW50cyI6W3sibW91bnRQYXRoIjoiL3N0YXRlIiwibmFtZSI6InN0YXRlIn0seyJtb3VudFBhdGgiOiIvdGVzdCIsIm5hbWUiOiJ0ZXN0In1dfV0sInZvbHVtZXMiOlt7Imhvc3RQYXRoIjp7InBhdGgiOiIvdmFyL2xpYi9mbGluay1kYXRhL2UyZS1vcGVyYXRvcnVwZ3JhZGUtMTE3Yi9zdGF0ZSIsInR5cGUiOiJEaXJlY3RvcnkifSwibmFtZSI6InN0YXRlIn0seyJob3N0UGF0aCI6eyJwYXRoIjoiL3Zhci9saWIvZmxpbmstZGF0YS9lMmUtb3BlcmF0b3J1cGdyYWRlLTExN2IvdGVzdCIsInR5cGUiOiJEaXJlY3RvcnkifSwibmFtZSI6InRlc3QifV19fSwiam9iTWFuYWdlciI6eyJyZXNvdXJjZSI6eyJjcHUiOjAuMSwibWVtb3J5IjoiMTAyNG0ifX0sImpvYiI6eyJqYXJVUkkiOiJsb2NhbDovLy9vcHQvZmxpbmsvdXNybGliL3Rlc3Qtam9iLmphciIsImVudHJ5Q2xhc3MiOiJkZXYuYmF0b24udGVzdGpvYi5UZXN0Sm9iIiwiYXJncyI6WyItLWxhYmVsIiwidjEiLCItLW91dHB1dCIsIi90ZXN0L3JlY3JlYXRlZC9vdXRwdXQiLCItLXN3aXRjaGJvYXJkIiwiL3Rlc3QvcmVjcmVhdGVkL3N3aXRjaGJvYXJkIl0sInBhcmFsbGVsaXNtIjoxLCJ1cGdyYWRlTW9kZSI6InNhdmVwb2ludCJ9LCJ0YXNrTWFuYWdlciI6eyJyZXNvdXJjZSI6eyJjcHUiOjAuMSwibWVtb3J5IjoiMTAyNG0ifX19LCJkZWZhdWx0cyI6e319
    format: 1
    id: a82aef87f5
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-30T03:03:26Z"
    labels:
      app.kubernetes.io/instance: recreated
      app.kubernetes.io/managed-by: baton
      flink.baton.dev/revision: a82aef87f5
      flink.baton.dev/uid: a27b5509-1e08-4525-9655-2da6990cbf7e
    name: recreated-93505-a82aef87f5
    namespace: e2e-operatorupgrade-117b
    ownerReferences:
    - apiVersion: flink.baton.dev/v1beta1
      controller: true
      kind: FlinkDeployment
      name: recreated
      uid: a27b5509-1e08-4525-9655-2da6990cbf7e
    resourceVersion: "9246"
    uid: 9889072a-c408-43ba-bc2d-cd4c448d5ab8
  revision: 1
- apiVersion: apps/v1
  data:
    content: eyJzcGVjIjp7ImltYWdlIjoidGVzdC1qb2I6Mi4yIiwiZmxpbmtWZXJzaW9uIjoidjJfMiIsInNlcnZpY2VBY2NvdW50IjoiZGVmYXVsdCIsImZsaW5rQ29uZmlndXJhdGlvbiI6eyJlbnYuamF2YS5vcHRzLmFsbCI6Ii1YWDpUaWVyZWRTdG9wQXRMZXZlbD0xIC1YWDorVXNlU2VyaWFsR0MgLVhYOitVbmxvY2tEaWFnbm9zdGljVk1PcHRpb25zIC1YWDotQnl0ZWNvZGVWZXJpZmljYXRpb25SZW1vdGUiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5kaXIiOiJmaWxlOi8vL3N0YXRlL3J1bm5pbmcvY2hlY2twb2ludHMiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5zYXZlcG9pbnQtZGlyIjoiZmlsZTovLy9zdGF0ZS9ydW5uaW5nL3NhdmVwb2ludHMiLCJrdWJlcm5ldGVzLmVudHJ5LnBhdGgiOiIvdXNyL2Jpbi9lbnYiLCJrdWJlcm5ldGVzLmpvYm1hbmFnZXIuY3B1LmxpbWl0LWZhY3RvciI6IjIwIiwia3ViZXJuZXRlcy50YXNrbWFuYWdlci5jcHUubGltaXQtZmFjdG9yIjoiMjAiLCJ0YXNrbWFuYWdlci5udW1iZXJPZlRhc2tTbG90cyI6IjIifSwicG9kVGVtcGxhdGUiOnsic3BlYyI6eyJjb250YWluZXJzIjpbeyJuYW1lIjoiZmxpbmstbWFpbi1jb250YWluZXIiLCJ2b2x1bWVNb3VudHMiOlt7Im1vdW50UGF0aCI6Ii9zdGF0ZSIsIm5hbWUiOiJzdGF0ZSJ9LHsibW91bnRQYXRoIjoiL3Rlc3QiLCJuYW1lIjoidGVzdCJ9XX1dLCJ2b2x1bWVzIjpbeyJob3N0UGF0aCI6eyJwYXRoIjoiL3Zhci9saWIvZmxpbmstZGF0YS9lMmUtb3BlcmF0b3J1cGdyYWRlLTExN2Ivc3RhdGUiLCJ0eXBlIjoiRGlyZWN0b3J5In0sIm5hbWUiOiJzdGF0ZSJ9LHsiaG9zdFBhdGgiOnsicGF0aCI6Ii92YXIvbGliL2ZsaW5rLWRhdGEvZTJlLW9wZXJhdG9ydXBncmFkZS0xMTdiL3Rlc3QiLCJ0eXBlIjoiRGlyZWN0b3J5In0sIm5hbWUiOiJ0ZXN0In1dfX0sImpvYk1hbmFnZXIiOnsicmVzb3VyY2UiOnsiY3B1IjowLjEsIm1lbW9yeSI6IjEwMjRtIn19LCJqb2IiOnsiamFyVVJJIjoibG9jYWw6Ly8vb3B0L2ZsaW5rL3VzcmxpYi90ZXN0LWpvYi5qYXIiLCJlbnRyeUNsYXNzIjoiZGV2LmJhdG9uLnRlc3Rqb2IuVGVzdEpvYiIsImFyZ3MiOlsiLS1sYWJlbCIsInYxIiwiLS1vdXRwdXQiLCIvdGVzdC9ydW5uaW5nL291dHB1dCIsIi0tc3dpdGNoYm9hcmQiLCIvdGVzdC9ydW5uaW5nL3N3aXRjaGJvYXJkIl0sInBhcmFsbGVsaXNtIjoxfSwidGFza01hbmFnZXIiOnsicmVzb3VyY2UiOnsiY3B1IjowLjEsIm1lbW9yeSI6IjEwMjRtIn19fSwiZGVmYXVsdHMiOnt9fQ==
    format: 1
    id: "0708516480"
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-30T03:02:35Z"
    labels:
      app.kubernetes.io/instance: running
      app.kubernetes.io/managed-by: baton
      flink.baton.dev/revision: "0708516480"
      flink.baton.dev/uid: 1f749477-f784-4243-94a4-a794c2a90773
    name: running-e972a-0708516480
    namespace: e2e-operatorupgrade-117b
    ownerReferences:
    - apiVersion: flink.baton.dev/v1beta1
      controller: true
      kind: FlinkDeployment
      name: running
      uid: 1f749477-f784-4243-94a4-a794c2a90773
    resourceVersion: "8806"
    uid: 14d34127-7695-4b7f-8312-1a5a6f731316
  revision: 1
- apiVersion: apps/v1
  data:
    content: eyJzcGVjIjp7ImltYWdlIjoidGVzdC1qb2I6Mi4yIiwiZmxpbmtWZXJzaW9uIjoidjJfMiIsInNlcnZpY2VBY2NvdW50IjoiZGVmYXVsdCIsImZsaW5rQ29uZmlndXJhdGlvbiI6eyJlbnYuamF2YS5vcHRzLmFsbCI6Ii1YWDpUaWVyZWRTdG9wQXRMZXZlbD0xIC1YWDorVXNlU2VyaWFsR0MgLVhYOitVbmxvY2tEaWFnbm9zdGljVk1PcHRpb25zIC1YWDotQnl0ZWNvZGVWZXJpZmljYXRpb25SZW1vdGUiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5kaXIiOiJmaWxlOi8vL3N0YXRlL3Nlc3Npb24vY2hlY2twb2ludHMiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5pbnRlcnZhbCI6IjFzIiwiZXhlY3V0aW9uLmNoZWNrcG9pbnRpbmcuc2F2ZXBvaW50LWRpciI6ImZpbGU6Ly8vc3RhdGUvc2Vzc2lvbi9zYXZlcG9pbnRzIiwia3ViZXJuZXRlcy5lbnRyeS5wYXRoIjoiL3Vzci9iaW4vZW52Iiwia3ViZXJuZXRlcy5qb2JtYW5hZ2VyLmNwdS5saW1pdC1mYWN0b3IiOiIyMCIsImt1YmVybmV0ZXMudGFza21hbmFnZXIuY3B1LmxpbWl0LWZhY3RvciI6IjIwIiwidGFza21hbmFnZXIubnVtYmVyT2ZUYXNrU2xvdHMiOiIyIn0sInBvZFRlbXBsYXRlIjp7InNwZWMiOnsiY29udGFpbmVycyI6W3sibmFtZSI6ImZsaW5rLW1haW4tY29udGFpbmVyIiwidm9sdW1lTW91bnRzIjpbeyJtb3VudFBhdGgiOiIvc3RhdGUiLCJuYW1lIjoic3RhdGUifSx7Im1vdW50UGF0aCI6Ii90ZXN0IiwibmFtZSI6InRlc3QifV19XSwidm9sdW1lcyI6W3siaG9zdFBhdGgiOnsicGF0aCI6Ii92YXIvbGliL2ZsaW5rLWRhdGEvZTJlLW9wZXJhdG9ydXBncmFkZS0xMTdiL3N0YXRlIiwidHlwZSI6IkRpcmVjdG9yeSJ9LCJuYW1lIjoic3RhdGUifSx7Imhvc3RQYXRoIjp7InBhdGgiOiIvdmFyL2xpYi9mbGluay1kYXRhL2UyZS1vcGVyYXRvcnVwZ3JhZGUtMTE3Yi90ZXN0IiwidHlwZSI6IkRpcmVjdG9yeSJ9LCJuYW1lIjoidGVzdCJ9XX19LCJqb2JNYW5hZ2VyIjp7InJlc291cmNlIjp7ImNwdSI6MC4xLCJtZW1vcnkiOiIxMDI0bSJ9fSwidGFza01hbmFnZXIiOnsicmVzb3VyY2UiOnsiY3B1IjowLjEsIm1lbW9yeSI6IjEwMjRtIn19fSwiZGVmYXVsdHMiOnt9fQ==
    format: 1
    id: 398fe58951
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-30T03:02:35Z"
    labels:
      app.kubernetes.io/instance: session
      app.kubernetes.io/managed-by: baton
      flink.baton.dev/revision: 398fe58951
      flink.baton.dev/uid: fbce6d94-22f1-433d-8666-0d1021176a12
    name: session-eeeff-398fe58951
    namespace: e2e-operatorupgrade-117b
    ownerReferences:
    - apiVersion: flink.baton.dev/v1beta1
      controller: true
      kind: FlinkDeployment
      name: session
      uid: fbce6d94-22f1-433d-8666-0d1021176a12
    resourceVersion: "8805"
    uid: 9415ebd6-c62d-4ff0-a369-8bf72360829b
  revision: 1
- apiVersion: apps/v1
  data:
    content: eyJzcGVjIjp7ImltYWdlIjoidGVzdC1qb2I6Mi4yIiwiZmxpbmtWZXJzaW9uIjoidjJfMiIsInNlcnZpY2VBY2NvdW50IjoiZGVmYXVsdCIsImZsaW5rQ29uZmlndXJhdGlvbiI6eyJlbnYuamF2YS5vcHRzLmFsbCI6Ii1YWDpUaWVyZWRTdG9wQXRMZXZlbD0xIC1YWDorVXNlU2VyaWFsR0MgLVhYOitVbmxvY2tEaWFnbm9zdGljVk1PcHRpb25zIC1YWDotQnl0ZWNvZGVWZXJpZmljYXRpb25SZW1vdGUiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5kaXIiOiJmaWxlOi8vL3N0YXRlL3N1c3BlbmRlZC9jaGVja3BvaW50cyIsImV4ZWN1dGlvbi5jaGVja3BvaW50aW5nLmludGVydmFsIjoiMXMiLCJleGVjdXRpb24uY2hlY2twb2ludGluZy5zYXZlcG9pbnQtZGlyIjoiZmlsZTovLy9zdGF0ZS9zdXNwZW5kZWQvc2F2ZXBvaW50cyIsImt1YmVybmV0ZXMuZW50cnkucGF0aCI6Ii91c3IvYmluL2VudiIsImt1YmVybmV0ZXMuam9ibWFuYWdlci5jcHUubGltaXQtZmFjdG9yIjoiMjAiLCJrdWJlcm5ldGVzLnRhc2ttYW5hZ2VyLmNwdS5saW1pdC1mYWN0b3IiOiIyMCIsInRhc2ttYW5hZ2VyLm51bWJlck9mVGFza1Nsb3RzIjoiMiJ9LCJwb2RUZW1wbGF0ZSI6eyJzcGVjIjp7ImNvbnRhaW5lcnMiOlt7Im5hbWUiOiJmbGluay1tYWluLWNvbnRhaW5lciIsInZvbHVtZU1vdW50cyI6W3sibW91bnRQYXRoIjoiL3N0YXRlIiwibmFtZSI6InN0YXRlIn0seyJtb3VudFBhdGgiOiIvdGVzdCIsIm5hbWUiOiJ0ZXN0In1dfV0sInZvbHVtZXMiOlt7Imhvc3RQYXRoIjp7InBhdGgiOiIvdmFyL2xpYi9mbGluay1kYXRhL2UyZS1vcGVyYXRvcnVwZ3JhZGUtMTE3Yi9zdGF0ZSIsInR5cGUiOiJEaXJlY3RvcnkifSwibmFtZSI6InN0YXRlIn0seyJob3N0UGF0aCI6eyJwYXRoIjoiL3Zhci9saWIvZmxpbmstZGF0YS9lMmUtb3BlcmF0b3J1cGdyYWRlLTExN2IvdGVzdCIsInR5cGUiOiJEaXJlY3RvcnkifSwibmFtZSI6InRlc3QifV19fSwiam9iTWFuYWdlciI6eyJyZXNvdXJjZSI6eyJjcHUiOjAuMSwibWVtb3J5IjoiMTAyNG0ifX0sImpvYiI6eyJqYXJVUkkiOiJsb2NhbDovLy9vcHQvZmxpbmsvdXNybGliL3Rlc3Qtam9iLmphciIsImVudHJ5Q2xhc3MiOiJkZXYuYmF0b24udGVzdGpvYi5UZXN0Sm9iIiwiYXJncyI6WyItLWxhYmVsIiwidjEiLCItLW91dHB1dCIsIi90ZXN0L3N1c3BlbmRlZC9vdXRwdXQiLCItLXN3aXRjaGJvYXJkIiwiL3Rlc3Qvc3VzcGVuZGVkL3N3aXRjaGJvYXJkIl0sInBhcmFsbGVsaXNtIjoxLCJ1cGdyYWRlTW9kZSI6InNhdmVwb2ludCJ9LCJ0YXNrTWFuYWdlciI6eyJyZXNvdXJjZSI6eyJjcHUiOjAuMSwibWVtb3J5IjoiMTAyNG0ifX19LCJkZWZhdWx0cyI6e319
    format: 1
    id: b105d17d04
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-30T03:02:35Z"
    labels:
      app.kubernetes.io/instance: suspended
      app.kubernetes.io/managed-by: baton
      flink.baton.dev/revision: b105d17d04
      flink.baton.dev/uid: 2fe077f5-aae3-46ef-a2ff-59e4b73e0bf6
    name: suspended-7ccfc-b105d17d04
    namespace: e2e-operatorupgrade-117b
    ownerReferences:
    - apiVersion: flink.baton.dev/v1beta1
      controller: true
      kind: FlinkDeployment
      name: suspended
      uid: 2fe077f5-aae3-46ef-a2ff-59e4b73e0bf6
    resourceVersion: "8807"
    uid: 1612ec84-cfd2-41db-afe6-654453a4b5f5
  revision: 1
- apiVersion: apps/v1
  data:
    content: eyJzcGVjIjp7ImZsaW5rQ29uZmlndXJhdGlvbiI6eyJleGVjdXRpb24uY2hlY2twb2ludGluZy5kaXIiOiJmaWxlOi8vL3N0YXRlL3RlbmFudC9jaGVja3BvaW50cyIsImV4ZWN1dGlvbi5jaGVja3BvaW50aW5nLnNhdmVwb2ludC1kaXIiOiJmaWxlOi8vL3N0YXRlL3RlbmFudC9zYXZlcG9pbnRzIn0sImpvYiI6eyJqYXJVUkkiOiJsb2NhbDovLy9vcHQvZmxpbmsvdXNybGliL3Rlc3Qtam9iLmphciIsImVudHJ5Q2xhc3MiOiJkZXYuYmF0b24udGVzdGpvYi5UZXN0Sm9iIiwiYXJncyI6WyItLWxhYmVsIiwidjEiLCItLW91dHB1dCIsIi90ZXN0L3RlbmFudC9vdXRwdXQiLCItLXN3aXRjaGJvYXJkIiwiL3Rlc3QvdGVuYW50L3N3aXRjaGJvYXJkIl0sInBhcmFsbGVsaXNtIjoxLCJ1cGdyYWRlTW9kZSI6InNhdmVwb2ludCJ9fSwiZGVmYXVsdHMiOnt9fQ==
    format: 1
    id: 633427def1
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-30T03:03:02Z"
    labels:
      app.kubernetes.io/instance: tenant
      app.kubernetes.io/managed-by: baton
      flink.baton.dev/revision: 633427def1
      flink.baton.dev/session: session
      flink.baton.dev/uid: 1d8bd8f9-3fce-430a-9374-6e1189f973e1
    name: tenant-08043-633427def1
    namespace: e2e-operatorupgrade-117b
    ownerReferences:
    - apiVersion: flink.baton.dev/v1beta1
      controller: true
      kind: FlinkSessionJob
      name: tenant
      uid: 1d8bd8f9-3fce-430a-9374-6e1189f973e1
    resourceVersion: "9121"
    uid: 370b00bf-1ce8-48e2-a22f-413f4ac3fc27
  revision: 1
kind: List
metadata:
  resourceVersion: ""
