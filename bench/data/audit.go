package data

import (
	"fmt"
	"strings"
	"time"
)

// Audit is a cluster's audit log, in rows of about 1 KB: objects whose keys
// vary, nulls, negative numbers and exponents, and long strings.
func Audit(seed uint64) Set {
	d := newDice(seed)
	labels := func(most int) string {
		keys := shuffled(d, []string{
			"app.kubernetes.io/name", "app.kubernetes.io/instance", "pod-template-hash", "team", "tier", "release", "topology.kubernetes.io/zone",
			"cost-centre", "istio.io/rev", "batch.kubernetes.io/job-name", "checksum/" + d.id()[:6], "feature.example.com/" + d.service(),
		})[:d.IntN(most+1)]
		for i, key := range keys {
			keys[i] = fmt.Sprintf("%q:%q", key, pick(d, d.service(), d.id()[:10], "true", ""))
		}
		return "{" + strings.Join(keys, ",") + "}"
	}
	user := func() string {
		if d.IntN(4) == 0 {
			return fmt.Sprintf(`{"username":"dev%d@example.com","groups":["developers","system:authenticated"],"extra":null}`, d.IntN(400))
		}
		return fmt.Sprintf(`{"username":"system:serviceaccount:%s:default","uid":%q,"groups":["system:serviceaccounts"]}`, d.service(), d.id())
	}
	status := func() string {
		if code := d.status(); code >= 400 {
			return fmt.Sprintf(`{"metadata":{},"status":"Failure","message":%q,"code":%d}`, fmt.Sprintf("pods %q: %s", d.service(), d.message()), code)
		}
		return pick(d, `{"metadata":{},"code":200}`, `{"metadata":{},"code":200}`, `{"code":201}`, "null")
	}
	request := func() string {
		if d.IntN(3) > 0 {
			return "null"
		}
		return fmt.Sprintf(`{"metadata":{"labels":%s},"spec":{"priority":%d,"weights":[%.3e,%.4f],"caBundle":%q}}`,
			labels(4), d.IntN(2000)-1000, d.NormFloat64()*1e-5, d.NormFloat64(), strings.Repeat(d.id(), 2+d.IntN(30)))
	}
	return func(line []byte) []byte {
		namespace, resource := d.service(), pick(d, "pods", "configmaps", "secrets", "leases", "deployments", "endpointslices", "events")
		return fmt.Appendf(line, `{"kind":"Event","auditID":%q,"annotations":%s,"requestURI":"/api/v1/namespaces/%s/%s?limit=500\u0026resourceVersion=%d%s",`+
			`"user":%s,"verb":%q,"sourceIPs":["10.%d.%d.7"],"userAgent":%q,"objectRef":{"resource":%q,"namespace":%q,"name":%s},`+
			`"requestObject":%s,"responseStatus":%s,"clockSkew":%.3f,"seconds":%.9e,"stageTimestamp":%q}`,
			d.id(), labels(7), namespace, resource, d.Uint32(), pick(d, "", "", "", `\u0026watch=true`),
			user(), pick(d, "get", "get", "get", "get", "list", "list", "watch", "update", "patch", "delete"), d.IntN(256), d.IntN(256),
			pick(d, "kubectl/v1.33.1 (linux/amd64) kubernetes/8adc0f0", "kube-controller-manager/v1.33.1 (linux/arm64) kubernetes/8adc0f0/leader-election", "Go-http-client/2.0"),
			resource, namespace, pick(d, "null", `"`+d.id()[:14]+`"`),
			request(), status(), d.NormFloat64()*40, d.ExpFloat64()/50, d.time(20*time.Millisecond))
	}
}
