# Each cmdlet against ForEach-Object over HttpUtility, on the lines of a file. Prints a table.
param([Parameter(Mandatory)] [string] $Module, [Parameter(Mandatory)] [string] $Path, [int] $Rounds = 15)
$ErrorActionPreference = 'Stop'
$import = Measure-Command { Import-Module (Convert-Path -LiteralPath $Module) }
$lines = Get-Content -LiteralPath $Path

# What PowerShell charges for each string that it pipes through a cmdlet.
$idle = Add-Type -PassThru -CompilerOptions '-optimize+' -TypeDefinition @'
using System.Management.Automation;
[Cmdlet("Write", "Unchanged")]
public class WriteUnchanged : Cmdlet {
    [Parameter(ValueFromPipeline = true)] public PSObject InputObject { get; set; }
    protected override void ProcessRecord() { WriteObject(InputObject.BaseObject); }
}
'@
Import-Module -Assembly $idle.Assembly

function Measure-Line([scriptblock] $Work) {
    [GC]::Collect()
    (Measure-Command { $null = @(& $Work) }).TotalMicroseconds / $lines.Count
}

$methods = [ordered]@{
    'ConvertFrom-UrlEncoded'  = { [Web.HttpUtility]::UrlDecode($_) }
    'ConvertTo-UrlEncoded'    = { [Web.HttpUtility]::UrlEncode($_) }
    'ConvertFrom-HtmlEncoded' = { [Web.HttpUtility]::HtmlDecode($_) }
    'ConvertTo-HtmlEncoded'   = { [Web.HttpUtility]::HtmlEncode($_) }
}
"PowerShell $($PSVersionTable.PSVersion), $($lines.Count) lines, best of $Rounds. The import took {0:F1} s.`n" -f $import.TotalSeconds
'| µs a line | `ForEach-Object` | Piped | With `-HttpUtility` | As an argument | An idle cmdlet |'
'|---|--:|--:|--:|--:|--:|'
foreach ($cmdlet in $methods.Keys) {
    $ways = { $lines | ForEach-Object $methods[$cmdlet] }, { $lines | & $cmdlet },
        { $lines | & $cmdlet -HttpUtility }, { & $cmdlet $lines }, { $lines | Write-Unchanged }
    $best = @([double]::MaxValue) * $ways.Count
    foreach ($round in 1..$Rounds) {
        foreach ($way in 0..($ways.Count - 1)) { $best[$way] = [Math]::Min($best[$way], (Measure-Line $ways[$way])) }
    }
    $cells = $best | Select-Object -Skip 1 | ForEach-Object { '{0:F2} ({1:F1} ×)' -f $_, ($best[0] / $_) }
    '| `{0}` | {1:F2} | {2} |' -f $cmdlet, $best[0], ($cells -join ' | ')
}
