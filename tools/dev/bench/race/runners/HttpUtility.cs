// The race's runner for .NET's HttpUtility, which PowerShell compiles. See ../runner.py.

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Web;

public static class Runner
{
    static Converter<byte[], byte[]> OnBytes(string name) => name switch
    {
        "url-decode" => HttpUtility.UrlDecodeToBytes,
        "url-encode" => HttpUtility.UrlEncodeToBytes,
        _ => null,
    };

    static Converter<string, string> OnText(string name) => name switch
    {
        "url-decode" => HttpUtility.UrlDecode,
        "url-encode" => HttpUtility.UrlEncode,
        "html-decode" => HttpUtility.HtmlDecode,
        "html-encode" => HttpUtility.HtmlEncode,
        _ => throw new ArgumentException(name),
    };

    // Writes the results, and returns the work to be timed.
    static Action Load(string pipeline, string unit, string source, string target)
    {
        string text = Encoding.UTF8.GetString(File.ReadAllBytes(source));
        string[] values = unit == "lines" ? text.TrimEnd('\n').Split('\n') : new[] { text };
        if (OnBytes(pipeline) is { } call)
        {
            byte[][] bytes = Array.ConvertAll(values, Encoding.UTF8.GetBytes);
            var results = bytes.Select(value => Encoding.Latin1.GetString(call(value)));
            File.WriteAllText(target, string.Join('\n', results), Encoding.Latin1);
            return () => Array.ConvertAll(bytes, call);
        }
        var calls = Array.ConvertAll(pipeline.Split(" | "), OnText);
        string[] Run() => calls.Aggregate(values, Array.ConvertAll);
        File.WriteAllText(target, string.Join('\n', Run()));
        return () => Run();
    }

    public static void Serve()
    {
        Console.WriteLine(Environment.Version);
        Action work = null;
        while (Console.ReadLine() is { } request)
        {
            if (request.Split('\t') is [var pipeline, var unit, var source, var target])
            {
                work = Load(pipeline, unit, source, target);
                Console.WriteLine("ready");
                continue;
            }
            var clock = Stopwatch.StartNew();
            work();
            Console.WriteLine(clock.Elapsed.TotalSeconds.ToString(CultureInfo.InvariantCulture));
        }
    }
}
