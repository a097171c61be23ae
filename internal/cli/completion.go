package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

type shell string

const (
	noShell    shell = ""
	bash       shell = "bash"
	zsh        shell = "zsh"
	fish       shell = "fish"
	powershell shell = "powershell"
)

// completer describes the command to cobra, which does nothing here but completion.
func completer() *cobra.Command {
	command := &cobra.Command{
		Use:               "winnow",
		Args:              cobra.ArbitraryArgs,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	new(options).flags().VisitAll(func(flag *pflag.Flag) {
		flag.Usage = strings.ReplaceAll(flag.Usage, "`", "")
		command.Flags().AddFlag(flag)
		if words, ok := flag.Value.(interface{ choices() []string }); ok {
			// It fails only for a flag that is unknown or already has a function.
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(words.choices(), cobra.ShellCompDirectiveNoFileComp))
		}
	})
	return command
}

func (s shell) writeScript(to io.Writer) error {
	switch s {
	case bash:
		return completer().GenBashCompletionV2(to, true)
	case zsh:
		return completer().GenZshCompletion(to)
	case fish:
		return completer().GenFishCompletion(to, true)
	}
	return completer().GenPowerShellCompletionWithDesc(to)
}

// asksForCompletions reports whether it is one of those scripts that calls.
func asksForCompletions(args []string) bool {
	return len(args) > 0 && args[0] == cobra.ShellCompRequestCmd
}

func writeCompletions(args []string, to io.Writer) error {
	command := completer()
	command.SetArgs(args)
	command.SetOut(to)
	command.SetErr(io.Discard)
	return command.Execute()
}
