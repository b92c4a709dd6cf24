// What .NET gives, and inputs to ask it about. In PowerShell these loops would take minutes.
using System;
using System.Linq;
using System.Text;
using System.Web;

public static class Oracle
{
    public static string[] Results(string cmdlet, object[] inputs, Encoding encoding) =>
        inputs.Cast<string>().Select(text => cmdlet switch
        {
            "ConvertFrom-UrlEncoded" => encoding is null ? HttpUtility.UrlDecode(text) : HttpUtility.UrlDecode(text, encoding),
            "ConvertTo-UrlEncoded" => encoding is null ? HttpUtility.UrlEncode(text) : HttpUtility.UrlEncode(text, encoding),
            "ConvertFrom-HtmlEncoded" => HttpUtility.HtmlDecode(text),
            "ConvertTo-HtmlEncoded" => HttpUtility.HtmlEncode(text),
            _ => throw new ArgumentException(cmdlet),
        }).ToArray();

    /// Null if there is none. PowerShell's own -ceq ignores NUL and other controls.
    public static string Difference(object[] actual, object[] expected, object[] inputs)
    {
        if (actual.Length != expected.Length) return $"{actual.Length} results, not {expected.Length}";
        for (int i = 0; i < actual.Length; ++i)
        {
            if (actual[i]?.ToString() == expected[i]?.ToString()) continue;
            return $"for {Show(inputs?[i] ?? i)}: {Show(actual[i])}, not {Show(expected[i])}";
        }
        return null;
    }

    static string Show(object value) => value is null ? "null"
        : $"'{string.Concat(value.ToString().Select(c => c is >= ' ' and <= '~' ? $"{c}" : $"\\u{(int)c:X4}"))}'";

    static readonly string[] Pieces =
    {
        "%", "%4", "%41", "%zz", "%25", "%00", "%ff", "%80", "%C3", "%A9", "%E6%97", "%A5", "%ED%A0%80", "%F0%9F",
        "%98%80", "%EF%BB%BF", "%93", "%fa", "%8e", "%8f", "%5c", "%1b$B", "%u", "%u12", "%u0041", "%u65E5", "%U65E5",
        "%uD83D", "%uDE00", "%uFFFE", "+", " ", "&", "&#", "&#x", "&amp;", "&amp", "&eacute;", "&check;", "&lang;",
        "&#0;", "&#128;", "&#xD83D;", "&#x1F600;", "&#1114112;", "&# +65 ;", "65", "lt", ";", "<", ">", "\"", "'", "~",
        "*", "\\", "e", "\0", "\r", "\n", "\u0080", "\u00A0", "é", "¥", "€", "日", "〜", "ｱ", "한", "я", "😀",
        "\uD83D", "\uDE00", "\uFEFF", "\uFFFD", "\uFFFF",
    };

    /// Null, nothing, each piece alone, and seeded runs of them.
    public static string[] Awkward(int runs)
    {
        var random = new Random(1);
        string Run(int _) => string.Concat(random.GetItems(Pieces, random.Next(2, 9)));
        return [null, "", .. Pieces, .. Enumerable.Range(0, runs).Select(Run)];
    }

    /// Every UTF-16 unit, and every two escapes of which the first is not ASCII.
    public static string[] Exhaustive() =>
    [
        .. Enumerable.Range(0, 0x10000).Select(unit => $"{(char)unit}"),
        .. Enumerable.Range(0x8000, 0x8000).Select(pair => $"%{pair >> 8:x2}%{pair & 0xFF:x2}"),
    ];
}
