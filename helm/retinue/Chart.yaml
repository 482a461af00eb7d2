apiVersion: v2
name: retinue
description: Gives every ophthalmology resident the case they most need next.
type: application
version: 0.4.0
appVersion: "0.4.0"
kubeVersion: ">=1.27.0-0"
