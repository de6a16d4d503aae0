// Makes random rooms until one passes as it is. On the way it explains one that fails, and repairs one.
//
//     mcs GenerateAndRetry.cs Softlock.cs && mono GenerateAndRetry.exe
using System;

static class GenerateAndRetry
{
    const int Height = 6, Width = 12, MostTries = 1000;

    // In the built-in legend, the key 'a' opens the door 'A', and 'v' is a drop.
    static char[,] Generate(Random random)
    {
        var level = new char[Height, Width];
        for (int row = 0; row < Height; row++)
        {
            for (int column = 0; column < Width; column++)
            {
                int roll = random.Next(100);
                level[row, column] = roll < 30 || column == Width - 2 ? '#' : roll < 37 ? 'v' : '.';
            }
        }
        level[0, 0] = 'S';
        level[Height - 1, Width - 1] = 'G';
        level[random.Next(Height), Width - 2] = 'A';
        level[random.Next(Height), random.Next(1, Width - 2)] = 'a';
        return level;
    }

    static int Main()
    {
        var random = new Random(1);
        using (var validator = new Softlock.Validator())
        {
            bool shownRepair = false;
            for (int tries = 1; tries <= MostTries; tries++)
            {
                char[,] level = Generate(random);
                if (validator.Check(level).Passed)
                {
                    Print($"Level {tries} passed: {validator.Measure(level, "steps")} steps to win.", level);
                    return 0;
                }
                if (tries == 1) Console.WriteLine($"The first level: {validator.Explain(level)}");
                if (!shownRepair && validator.Repair(level) && validator.Check(level).Passed)
                {
                    Print("Repaired:", level);
                    shownRepair = true;
                }
            }
        }
        return 1;
    }

    static void Print(string title, char[,] level)
    {
        Console.WriteLine(title);
        for (int row = 0; row < Height; row++)
        {
            for (int column = 0; column < Width; column++) Console.Write(level[row, column]);
            Console.WriteLine();
        }
    }
}
