package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
)

func init() {
	register(&command{
		name: "doctor", group: groupOperate, summary: "try the RPC, contract, ABI, gateways and database, and say what to change",
		about: "Takes the settings of sync, and changes nothing. Exits 3 if a test fails; a warning alone leaves it 0.",
		examples: []string{
			"doctor --network arc --registry 0x5FbDB2315678afecb367f032d93F642f64180aa3 --abi Registry.json",
			"doctor --config arcv.toml --json",
		},
		options: indexingOptions,
		run: func(inv *invocation) error {
			config, err := inv.nodeConfig()
			if err != nil {
				return err
			}
			diagnosis, err := doctor.Diagnose(inv.ctx, config.Doctor())
			if err == nil {
				err = inv.print(diagnosis, func(w io.Writer) { writeDiagnosis(w, diagnosis.Checks) })
			}
			if err == nil && !diagnosis.OK {
				return exitFindings
			}
			return err
		},
	})
}

func writeDiagnosis(w io.Writer, checks []doctor.Observation) {
	counts, heading := map[doctor.Grade]int{}, ""
	for _, check := range checks {
		if next := strings.TrimSpace(check.Subject + " " + check.Target); next != heading {
			heading = next
			fmt.Fprintln(w, heading)
		}
		result := string(check.Result)
		if counts[check.Result]++; check.Result == doctor.GradeFail {
			result = strings.ToUpper(result)
		}
		fmt.Fprintf(w, "  %-8s %-13s %s\n", result, check.Name, check.Detail)
	}
	if counts[doctor.GradeFail] > 0 {
		fmt.Fprintf(w, "\n%d failure(s) and %d warning(s). Mend the first failure, and run doctor again.\n",
			counts[doctor.GradeFail], counts[doctor.GradeWarn])
	} else {
		fmt.Fprintf(w, "\nReady to index, with %d warning(s). Give the same settings to sync or run.\n", counts[doctor.GradeWarn])
	}
}
